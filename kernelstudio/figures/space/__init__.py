"""The parts of the lifted view, from true coordinates to marks on paper."""
