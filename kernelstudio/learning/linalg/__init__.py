"""Matrix factorisations that can be updated and cancelled."""
