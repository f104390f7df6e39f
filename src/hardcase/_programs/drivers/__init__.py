"""Programs that are copied into the sandbox to call a submission. The judge never imports them."""
