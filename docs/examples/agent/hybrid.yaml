# For adl-hybrid, whose two kinds of core each have an IPC of their own.
default: 0
rates: {cycles: 1e9, cpu_core/instructions/: 3e9, cpu_atom/instructions/: 1e9}
