"""From a query's text to the terms and the lines that match it."""
