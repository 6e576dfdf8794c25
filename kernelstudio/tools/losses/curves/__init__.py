"""What each loss charges for the points, under the study's own f."""
