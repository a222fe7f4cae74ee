"""The page of the site, from which the slides, the search and the PDF are cut."""
