# A machine for pmucat. Use it with: pmucat --sysroot FILE
# Modelled, not captured from hardware: type numbers and the like are assumed.
version: 1
name: power10
origin: modelled
arch: ppc64le
cpu_id: '0x00800200'
constants:
  cores_per_chip: 8
  num_chips: 2
cpus:
  online: 0-31
  sockets:
    0: 0-15
    1: 16-31
  nodes:
    0: 0-15
    1: 16-31
  l3: unknown
  cores:
  - 0-7 x4
pmus:
- name: breakpoint
  type: 5
- name: cpu
  type: 4
  format:
    cache_sel: config:20-21
    combine: config:10-11
    event: config:0-59
    invert_bit: config:47
    l2l3_sel: config:40-44
    mark: config:8
    pmc: config:16-19
    pmcxsel: config:0-7
    radix_scope: config:9
    sample_mode: config:24-28
    sdar_mode: config:22-23
    src_mask: config:48-53
    src_match: config:54-59
    src_sel: config:45-46
    thresh_cmp: config1:0-17
    thresh_sel: config:29-31
    thresh_start: config:36-39
    thresh_stop: config:32-35
    unit: config:12-15
  events:
    L1-dcache-load-misses: event=0x3e054
    L1-dcache-loads: event=0x100fc
    L1-dcache-prefetches: event=0x1002c
    L1-dcache-store-misses: event=0x300f0
    L1-icache-load-misses: event=0x200fc
    L1-icache-loads: event=0x4080
    L1-icache-prefetches: event=0x40a0
    LLC-load-misses: event=0x300fe
    LLC-loads: event=0x1340000001c040
    LLC-prefetches: event=0x100000016080
    LLC-store-misses: event=0x26880
    LLC-stores: event=0x10000046080
    branch-instructions: event=0x2f04a
    branch-load-misses: event=0x400f6
    branch-loads: event=0x4d05e
    branch-misses: event=0x3e098
    cache-misses: event=0x400f0
    cache-references: event=0x100fc
    cpu-cycles: event=0x600f4
    dTLB-load-misses: event=0x300fc
    iTLB-load-misses: event=0x400fc
    instructions: event=0x500fa
    mem-loads: event=0x35340401e0
    mem-stores: event=0x353c0401e0
  caps:
    pmu_name: POWER10
- name: hv_24x7
  type: 10
  cpumask: 0
  format:
    chip: config:16-31
    core: config:16-31
    domain: config:0-3
    lpar: config1:0-15
    offset: config:32-63
    vcpu: config:16-31
  events:
    CPM_CS_32MHZ_CYC: domain=?,offset=0xe0,core=?,lpar=0x0
    CPM_EXAMPLE_VCPU: domain=?,offset=0x358,vcpu=?,lpar=?
    PM_MCS_128B_RD_DATA_BLOCKS_MC0_CHAN01: domain=1,offset=0x18,chip=?,lpar=0x0
    PM_MCS_128B_RD_DATA_BLOCKS_MC1_CHAN01: domain=1,offset=0x20,chip=?,lpar=0x0
    PM_MCS_128B_RD_DATA_BLOCKS_MC2_CHAN01: domain=1,offset=0x28,chip=?,lpar=0x0
    PM_MCS_128B_RD_DATA_BLOCKS_MC3_CHAN01: domain=1,offset=0x30,chip=?,lpar=0x0
    PM_MCS_64B_WR_DATA_BLOCKS_MC0_CHAN01: domain=1,offset=0x38,chip=?,lpar=0x0
    PM_MCS_64B_WR_DATA_BLOCKS_MC1_CHAN01: domain=1,offset=0x40,chip=?,lpar=0x0
    PM_MCS_64B_WR_DATA_BLOCKS_MC2_CHAN01: domain=1,offset=0x48,chip=?,lpar=0x0
    PM_MCS_64B_WR_DATA_BLOCKS_MC3_CHAN01: domain=1,offset=0x50,chip=?,lpar=0x0
    PM_PAU_CYC: domain=1,offset=0x58,chip=?,lpar=0x0
    PM_PB_GROUP_PUMP01: domain=1,offset=0x60,chip=?,lpar=0x0
    PM_PB_GROUP_PUMP23: domain=1,offset=0x68,chip=?,lpar=0x0
    PM_PB_INT_DATA_XFER: domain=1,offset=0x70,chip=?,lpar=0x0
    PM_PB_LNS_PUMP01: domain=1,offset=0x78,chip=?,lpar=0x0
    PM_PB_LNS_PUMP23: domain=1,offset=0x80,chip=?,lpar=0x0
    PM_PB_NNS_PUMP01: domain=1,offset=0x88,chip=?,lpar=0x0
    PM_PB_NNS_PUMP23: domain=1,offset=0x90,chip=?,lpar=0x0
    PM_PB_RNS_PUMP01: domain=1,offset=0x98,chip=?,lpar=0x0
    PM_PB_RNS_PUMP23: domain=1,offset=0xa0,chip=?,lpar=0x0
    PM_PB_RTY_GROUP_PUMP01: domain=1,offset=0xa8,chip=?,lpar=0x0
    PM_PB_RTY_GROUP_PUMP23: domain=1,offset=0xb0,chip=?,lpar=0x0
    PM_PB_RTY_LNS_PUMP01: domain=1,offset=0xb8,chip=?,lpar=0x0
    PM_PB_RTY_LNS_PUMP23: domain=1,offset=0xc0,chip=?,lpar=0x0
    PM_PB_RTY_RNS_PUMP01: domain=1,offset=0xc8,chip=?,lpar=0x0
    PM_PB_RTY_RNS_PUMP23: domain=1,offset=0xd0,chip=?,lpar=0x0
    PM_PB_RTY_VG_PUMP01: domain=1,offset=0xd8,chip=?,lpar=0x0
    PM_PB_RTY_VG_PUMP23: domain=1,offset=0xe0,chip=?,lpar=0x0
    PM_PB_VG_PUMP01: domain=1,offset=0xe8,chip=?,lpar=0x0
    PM_PB_VG_PUMP23: domain=1,offset=0xf0,chip=?,lpar=0x0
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
