"""The regions and level curves of f, traced on a grid."""
