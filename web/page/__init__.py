"""What the browser page asks of exactdice. It stands beside `exactdice.cli`: plain data in, and plain data out.

`web/src/engine/protocol.ts` has the same shapes for the page's side.
"""

from typing import Any

Data = dict[str, Any]
