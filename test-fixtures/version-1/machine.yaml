version: 1
name: first
cpu_id: GenuineIntel-6-EE-1
cpus: {sockets: 2, cores_per_socket: 4, offline: 7-7}
pmus:
- name: [software, tracepoint]
- name: cpu
  format:
    event: config:0-7
    umask: config:8-15
    cmask: config:24-31
  events:
    spins: event=0x3c,umask=0x1
- name: uncore_imc_{0..1}
  type: 20
  cpumask: socket
  format:
    event: config:0-7
    umask: config:8-15,32-35
  events:
    reads: event=0x4,umask=0x3
    reads.scale: 0.25
    reads.unit: KiB
tracepoints:
  sched:
    sched_switch: 316
