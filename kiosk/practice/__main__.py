"""Started by `dealer-assist demo`, with the window's place as its argument, or a strip's and a column's."""

import os
import sys

from dealer_assist.api.practice import TOKEN_VARIABLE, URL_VARIABLE
from kiosk.application import geometry, report_faults, start
from kiosk.practice.client import PracticeClient
from kiosk.practice.shapes import opened

application = start("Dealer Assist practice")
client = PracticeClient(os.environ[URL_VARIABLE], os.environ[TOKEN_VARIABLE], application)
window = opened(client.send, *map(geometry, sys.argv[1:]))
client.changed.connect(window.show_view)
report_faults(lambda: window.show_view(None))
sys.exit(application.exec())
