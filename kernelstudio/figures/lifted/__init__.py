"""The view of the lifted space, from true coordinates to marks on paper."""
