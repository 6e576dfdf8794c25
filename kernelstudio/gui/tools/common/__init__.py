"""The parts that several tools share."""
