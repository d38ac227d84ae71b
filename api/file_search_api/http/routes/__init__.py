"""The HTTP routes. They translate and delegate: the rules are in `service` and `store`."""
