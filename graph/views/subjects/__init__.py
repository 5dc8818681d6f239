"""What is known of one line, flag, ticket, function or bug, as values. Stories word them."""
