# A machine for pmucat. Use it with: pmucat --sysroot FILE
# Modelled, not captured from hardware: type numbers and the like are assumed.
version: 1
name: imx8mp
origin: modelled
arch: aarch64
cpus:
  online: 0-3
  midr: '0x410fd034'
  sockets:
    0: 0-3
  nodes:
    0: 0-3
  l3: unknown
  clusters:
  - 0-3
  cores:
  - 0 x4
pmus:
- name: armv8_cortex_a53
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
    br_pred: event=0x0012
    bus_access: event=0x0019
    bus_cycles: event=0x001d
    cid_write_retired: event=0x000b
    cpu_cycles: event=0x0011
    exc_return: event=0x000a
    exc_taken: event=0x0009
    inst_retired: event=0x0008
    l1d_cache: event=0x0004
    l1d_cache_refill: event=0x0003
    l1d_cache_wb: event=0x0015
    l1d_tlb_refill: event=0x0005
    l1i_cache: event=0x0014
    l1i_cache_refill: event=0x0001
    l1i_tlb_refill: event=0x0002
    l2d_cache: event=0x0016
    l2d_cache_refill: event=0x0017
    l2d_cache_wb: event=0x0018
    ld_retired: event=0x0006
    mem_access: event=0x0013
    memory_error: event=0x001a
    pc_write_retired: event=0x000c
    st_retired: event=0x0007
    unaligned_ldst_retired: event=0x000f
  caps:
    bus_slots: '0x00000000'
    bus_width: '0x00000000'
    slots: '0x00000000'
    threshold_max: '0x00000000'
- name: breakpoint
  type: 5
- name: imx8_ddr0
  type: 11
  cpumask: 0
  identifier: i.MX8MP
  format:
    axi_channel: config2:3-3
    axi_id: config1:0-15
    axi_mask: config1:16-31
    axi_port: config2:0-2
    event: config:0-7
  events:
    activate: event=0x32
    axid-read: event=0x41
    axid-write: event=0x42
    cycles: event=0x00
    hp-read: event=0x23
    hp-read-credit-cnt: event=0x11
    hp-req-nocredit: event=0x24
    hp-xact-credit: event=0x25
    load-mode: event=0x33
    lp-read-credit-cnt: event=0x10
    lp-req-nocredit: event=0x26
    lp-xact-credit: event=0x27
    perf-mwr: event=0x34
    precharge: event=0x31
    raw-hazard: event=0x39
    read: event=0x35
    read-accesses: event=0x04
    read-activate: event=0x36
    read-command: event=0x20
    read-cycles: event=0x2a
    read-modify-write-command: event=0x22
    read-queue-depth: event=0x08
    read-write-transition: event=0x30
    refresh: event=0x37
    selfresh: event=0x01
    wr-xact-credit: event=0x29
    write: event=0x38
    write-accesses: event=0x05
    write-command: event=0x21
    write-credit-cnt: event=0x12
    write-cycles: event=0x2b
    write-queue-depth: event=0x09
  caps:
    enhanced_filter: 1
    filter: 1
    super_filter: 0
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
