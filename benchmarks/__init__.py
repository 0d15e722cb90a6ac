"""Speed and memory against their targets. Each benchmark is a module with `measure(bench)`."""

# One line per module: its name, and "long" where it takes more than a minute or so at full scale.
BENCHMARKS = {
    "ranking": "quick",
    "settle_start": "quick",
    "simulation_rate": "quick",
    "faulty_rounds": "long",
    "kills": "long",
    "power_cuts": "long",
    "service_memory": "long",
    "restart": "long",
    "kiosk_tap": "quick",
    "kiosk_memory": "long",
    "search": "long",
    "proof": "long",
    "verify_speed": "long",
    "pit": "long",
    "ratings": "long",
    "chip_rounds": "long",
    "idle_cpu": "long",
    "edge": "long",
    "patterns": "long",
    "floor_load": "long",
    "floor_tap": "quick",
    "shared_meter": "long",
}
