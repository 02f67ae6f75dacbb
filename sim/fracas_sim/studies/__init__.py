"""The questions that Fracas answers, each from a request message to a result message. Private."""
