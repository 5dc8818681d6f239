"""What one ref has that another lacks, as values. `views.releases` makes a report of them."""
