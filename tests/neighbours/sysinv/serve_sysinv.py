"""The real sysinv behind standard input and output. A line is `[verb, argument...]` in JSON, and gets one in reply."""

import json
import sys

import stx_imports


def main() -> None:
    replies, sys.stdout = sys.stdout, sys.stderr
    stx_imports.prepare()
    from stx_api import Api
    from stx_system import System

    api = Api()
    for line in sys.stdin:
        verb, *arguments = json.loads(line)
        if verb == "bootstrap":
            system, reply = System(api, *arguments), None
        else:
            reply = getattr(system, verb)(*arguments)
        print(json.dumps(reply), file=replies, flush=True)


if __name__ == "__main__":
    main()
