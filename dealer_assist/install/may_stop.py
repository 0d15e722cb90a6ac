"""For the package's prerm script, which stops the services: exits 3 in the middle of a round."""

import sys

from dealer_assist.install.draft import Draft
from dealer_assist.install.running import InRound, is_started, require_no_round
from dealer_assist.install.site import installed_sites

if __name__ == "__main__":
    try:
        for site in filter(is_started, installed_sites()):
            draft = Draft(site)
            require_no_round(site, draft.path("journal"), draft.get("table"))
    except InRound as refusal:
        print(refusal, file=sys.stderr)
        sys.exit(3)
