"""Study files, alone or inside an exported figure."""
