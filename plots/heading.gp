# call "heading.gp" ROLE TEXT
# Adds a line above the plot. ROLE is "title" or "subtitle".
headings = headings + 1
heading_role[headings] = ARG1
heading[headings] = ARG2
