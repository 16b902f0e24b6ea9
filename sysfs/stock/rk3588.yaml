# A machine for pmucat. Use it with: pmucat --sysroot FILE
# Modelled, not captured from hardware: type numbers and the like are assumed.
version: 1
name: rk3588
origin: modelled
arch: aarch64
cpus:
  online: 0-7
  midr:
    '0x412fd050': 0-3
    '0x414fd0b0': 4-7
  sockets:
    0: 0-7
  nodes:
    0: 0-7
  l3: unknown
  clusters:
  - 0-3
  - 4-5
  - 6-7
  cores:
  - 0 x8
pmus:
- name: arm_dsu_0
  type: 12
  cpumask: 0
  associated_cpus: 0-7
  format:
    event: config:0-31
  events:
    bus_access: event=0x19
    bus_cycles: event=0x1d
    cycles: event=0x11
    l3d_cache: event=0x2b
    l3d_cache_allocate: event=0x29
    l3d_cache_refill: event=0x2a
    l3d_cache_wb: event=0x2c
    memory_error: event=0x1a
- name: armv8_cortex_a55
  type: 10
  cpus: 0-3
  format:
    event: config:0-15
    long: config1:0
    rdpmc: config1:1
    threshold: config1:5-16
    threshold_compare: config1:3-4
    threshold_count: config1:2
  events:
    br_immed_retired: event=0x000d
    br_mis_pred: event=0x0010
    br_mis_pred_retired: event=0x0022
    br_pred: event=0x0012
    br_retired: event=0x0021
    br_return_retired: event=0x000e
    bus_access: event=0x0019
    bus_cycles: event=0x001d
    cid_write_retired: event=0x000b
    cpu_cycles: event=0x0011
    dtlb_walk: event=0x0034
    exc_return: event=0x000a
    exc_taken: event=0x0009
    inst_retired: event=0x0008
    inst_spec: event=0x001b
    itlb_walk: event=0x0035
    l1d_cache: event=0x0004
    l1d_cache_refill: event=0x0003
    l1d_cache_wb: event=0x0015
    l1d_tlb: event=0x0025
    l1d_tlb_refill: event=0x0005
    l1i_cache: event=0x0014
    l1i_cache_refill: event=0x0001
    l1i_tlb: event=0x0026
    l1i_tlb_refill: event=0x0002
    l2d_cache: event=0x0016
    l2d_cache_allocate: event=0x0020
    l2d_cache_refill: event=0x0017
    l2d_cache_wb: event=0x0018
    l2d_tlb: event=0x002f
    l2d_tlb_refill: event=0x002d
    l3d_cache: event=0x002b
    l3d_cache_allocate: event=0x0029
    l3d_cache_refill: event=0x002a
    ld_retired: event=0x0006
    ll_cache_miss_rd: event=0x0037
    ll_cache_rd: event=0x0036
    mem_access: event=0x0013
    memory_error: event=0x001a
    pc_write_retired: event=0x000c
    remote_access_rd: event=0x0038
    st_retired: event=0x0007
    stall_backend: event=0x0024
    stall_frontend: event=0x0023
    ttbr_write_retired: event=0x001c
    unaligned_ldst_retired: event=0x000f
  caps:
    bus_slots: '0x00000000'
    bus_width: '0x00000000'
    slots: '0x00000000'
    threshold_max: '0x00000000'
- name: armv8_cortex_a76
  type: 11
  cpus: 4-7
  format:
    event: config:0-15
    long: config1:0
    rdpmc: config1:1
    threshold: config1:5-16
    threshold_compare: config1:3-4
    threshold_count: config1:2
  events:
    br_mis_pred: event=0x0010
    br_mis_pred_retired: event=0x0022
    br_pred: event=0x0012
    br_retired: event=0x0021
    bus_access: event=0x0019
    bus_cycles: event=0x001d
    cid_write_retired: event=0x000b
    cpu_cycles: event=0x0011
    dtlb_walk: event=0x0034
    exc_return: event=0x000a
    exc_taken: event=0x0009
    inst_retired: event=0x0008
    inst_spec: event=0x001b
    itlb_walk: event=0x0035
    l1d_cache: event=0x0004
    l1d_cache_refill: event=0x0003
    l1d_cache_wb: event=0x0015
    l1d_tlb: event=0x0025
    l1d_tlb_refill: event=0x0005
    l1i_cache: event=0x0014
    l1i_cache_refill: event=0x0001
    l1i_tlb: event=0x0026
    l1i_tlb_refill: event=0x0002
    l2d_cache: event=0x0016
    l2d_cache_allocate: event=0x0020
    l2d_cache_refill: event=0x0017
    l2d_cache_wb: event=0x0018
    l2d_tlb: event=0x002f
    l2d_tlb_refill: event=0x002d
    l3d_cache: event=0x002b
    l3d_cache_allocate: event=0x0029
    l3d_cache_refill: event=0x002a
    ll_cache_miss_rd: event=0x0037
    ll_cache_rd: event=0x0036
    mem_access: event=0x0013
    memory_error: event=0x001a
    remote_access: event=0x0031
    stall_backend: event=0x0024
    stall_frontend: event=0x0023
    ttbr_write_retired: event=0x001c
  caps:
    bus_slots: '0x00000000'
    bus_width: '0x00000000'
    slots: '0x00000000'
    threshold_max: '0x00000000'
- name: breakpoint
  type: 5
- name: kprobe
  type: 8
  format:
    retprobe: config:0
- name: software
  type: 1
- name: tracepoint
  type: 2
- name: uprobe
  type: 9
  format:
    ref_ctr_offset: config:32-63
    retprobe: config:0
