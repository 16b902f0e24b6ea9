# A machine for pmucat. Use it with: pmucat --sysroot FILE
version: 1
name: qemu-arm64
origin: captured
arch: aarch64
cpus:
  online: 0-3
  midr: '0x414fd0c1'
  sockets:
    0: 0-1
    1: 2-3
  nodes:
    0: 0-1
    1: 2-3
  l3: unknown
  clusters:
  - 0-1
  - 2-3
  cores:
  - 0 x4
pmus:
- name: armv8_pmuv3
  type: 8
  cpus: 0-3
  format:
    event: config:0-15
    long: config1:0
    rdpmc: config1:1
  events:
    cpu_cycles: event=0x0011
    inst_retired: event=0x0008
    stall_backend: event=0x0024
    stall_frontend: event=0x0023
  caps:
    bus_slots: '0x00000000'
    bus_width: '0x00000000'
    slots: '0x00000000'
- name: breakpoint
  type: 5
- name: kprobe
  type: 6
  format:
    retprobe: config:0
- name: software
  type: 1
- name: tracepoint
  type: 2
- name: uprobe
  type: 7
  format:
    ref_ctr_offset: config:32-63
    retprobe: config:0
tracepoints:
  irq:
    irq_handler_entry: 101
    irq_handler_exit: 100
    softirq_entry: 99
    softirq_exit: 98
    softirq_raise: 97
    tasklet_entry: 96
    tasklet_exit: 95
  sched:
    sched_kthread_stop: 272
    sched_kthread_stop_ret: 271
    sched_kthread_work_execute_end: 268
    sched_kthread_work_execute_start: 269
    sched_kthread_work_queue_work: 270
    sched_migrate_task: 263
    sched_move_numa: 249
    sched_pi_setprio: 251
    sched_process_exec: 257
    sched_process_exit: 261
    sched_process_fork: 258
    sched_process_free: 262
    sched_process_hang: 250
    sched_process_wait: 259
    sched_stat_blocked: 253
    sched_stat_iowait: 254
    sched_stat_runtime: 252
    sched_stat_sleep: 255
    sched_stat_wait: 256
    sched_stick_numa: 248
    sched_swap_numa: 247
    sched_switch: 264
    sched_wait_task: 260
    sched_wake_idle_without_ipi: 246
    sched_wakeup: 266
    sched_wakeup_new: 265
    sched_waking: 267
