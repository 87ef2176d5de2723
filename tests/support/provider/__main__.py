"""Serves the simulated provider, writing wikis, until it is stopped."""

import argparse
import threading

from tests.support.provider import Faults, SimulatedProvider
from tests.support.provider.vendors import VENDORS


def main():
    from tests.support.author import author

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--host", default="127.0.0.1")
    parser.add_argument("--port", type=int, default=0)
    parser.add_argument("--vendor", choices=VENDORS, default="openai")
    parser.add_argument("--key", default="dummy")
    parser.add_argument("--latency", type=float, default=0.0)
    parser.add_argument("--fault-share", type=float, default=0.0)
    options = vars(parser.parse_args())
    faults = Faults(share=options.pop("fault_share"))
    with SimulatedProvider(author, faults=faults, **options) as provider:
        print(provider.url, flush=True)
        threading.Event().wait()


main()
