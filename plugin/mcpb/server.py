"""What the desktop assistant starts, with the folders that the user picked as arguments."""

import sys

from file_search_api.cli import main

sys.argv[1:1] = ["mcp", "--tables", "--page-images", "--"]
main()
