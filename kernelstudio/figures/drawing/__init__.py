"""The parts that the views draw with: the pen, markers, ticks, legends and labels."""
