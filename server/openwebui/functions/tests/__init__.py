"""Races and failures that a real Open WebUI cannot be made to show. Each test supplies the internals that it needs."""

import sys

# Importing it would start to set up a data folder.
sys.modules["open_webui"] = None
