"""Started by `dealer-assist demo`, with the window's place as its argument."""

import os
import sys

from dealer_assist.api.practice import TOKEN_VARIABLE, URL_VARIABLE
from kiosk.application import geometry, report_faults, start
from kiosk.practice.client import PracticeClient
from kiosk.practice.window import PracticeWindow

application = start("Dealer Assist practice")
window = PracticeWindow(PracticeClient(os.environ[URL_VARIABLE], os.environ[TOKEN_VARIABLE], application))
report_faults(lambda: window.show_view(None))
window.setGeometry(geometry(sys.argv[1]))
window.show()
sys.exit(application.exec())
