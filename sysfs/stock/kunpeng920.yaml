# A machine for pmucat. Use it with: pmucat --sysroot FILE
# Modelled, not captured from hardware: type numbers and the like are assumed.
version: 1
name: kunpeng920
origin: modelled
arch: aarch64
cpus:
  online: 0-127
  midr: '0x481fd010'
  sockets:
    36: 0-63
    8442: 64-127
  nodes:
    0: 0-31 x4
  l3: unknown
  clusters:
  - 0-3 x32
  cores:
  - 0 x128
pmus:
- name: arm_spe_0
  type: 11
  cpumask: 0-127
  format:
    branch_filter: config:32
    event_filter: config1:0-63
    jitter: config:16
    load_filter: config:33
    min_latency: config2:0-11
    pa_enable: config:1
    pct_enable: config:2
    store_filter: config:34
    ts_enable: config:0
  caps:
    arch_inst: 0
    count_size: 12
    ernd: 1
    event_filter: '0xffff0000ff00f0aa'
    min_interval: 256
- name: armv8_pmuv3_0
  type: 10
  cpus: 0-127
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
    l2d_cache_refill: event=0x0017
    l2d_cache_wb: event=0x0018
    l2d_tlb: event=0x002f
    l2d_tlb_refill: event=0x002d
    l2i_cache: event=0x0027
    l2i_cache_refill: event=0x0028
    l2i_tlb: event=0x0030
    l2i_tlb_refill: event=0x002e
    ll_cache: event=0x0032
    ll_cache_miss: event=0x0033
    ll_cache_miss_rd: event=0x0037
    ll_cache_rd: event=0x0036
    mem_access: event=0x0013
    memory_error: event=0x001a
    remote_access: event=0x0031
    remote_access_rd: event=0x0038
    sample_collision: event=0x4003
    sample_feed: event=0x4001
    sample_filtrate: event=0x4002
    sample_pop: event=0x4000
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
- name: hisi_sccl{1,3,5,7}_ddrc{0..3}
  type: {each: [60..63, 56..59, 68..71, 64..67]}
  cpumask: {each: [32, 0, 96, 64]}
  associated_cpus: {each: [32-63, 0-31, 96-127, 64-95]}
  identifier: '0x00000020'
  format:
    event: config:0-4
  events:
    act_cmd: config=0x5
    flux_rcmd: config=0x3
    flux_rd: config=0x1
    flux_wcmd: config=0x2
    flux_wr: config=0x0
    pre_cmd: config=0x4
    rnk_chg: config=0x6
    rw_chg: config=0x7
- name:
  - hisi_sccl1_hha{2..3}
  - hisi_sccl3_hha{0..1}
  - hisi_sccl5_hha{6..7}
  - hisi_sccl7_hha{4..5}
  type: {each: [50..51, 48..49, 54..55, 52..53]}
  cpumask: {each: [32, 0, 96, 64]}
  associated_cpus: {each: [32-63, 0-31, 96-127, 64-95]}
  identifier: '0x00000020'
  format:
    event: config:0-7
  events:
    bi_num: config=0x23
    edir-hit: config=0x43
    edir-home-migrate: config=0x4d
    edir-lookup: config=0x41
    mediated_num: config=0x32
    rd_ddr_128b: config=0x1e
    rd_ddr_64b: config=0x1c
    rx_ccix: config=0x3
    rx_ops_num: config=0x0
    rx_outer: config=0x1
    rx_sccl: config=0x2
    rx_snprsp_outer: config=0x3c
    rx_snprspdata: config=0x38
    rx_wbi: config=0x4
    rx_wbip: config=0x5
    rx_wtistash: config=0x11
    sdir-hit: config=0x42
    sdir-home-migrate: config=0x4c
    sdir-lookup: config=0x40
    spill_num: config=0x20
    spill_success: config=0x21
    tx_snp_ccix: config=0x35
    tx_snp_num: config=0x33
    tx_snp_outer: config=0x34
    wr_ddr_128b: config=0x1f
    wr_ddr_64b: config=0x1d
- name: hisi_sccl{1,3,5,7}_l3c{0..7}
  type: {each: [24..31, 16..23, 40..47, 32..39]}
  cpumask:
    each:
    - 32
    - 36
    - 40
    - 44
    - 48
    - 52
    - 56
    - 60
    - 0
    - 4
    - 8
    - 12
    - 16
    - 20
    - 24
    - 28
    - 96
    - 100
    - 104
    - 108
    - 112
    - 116
    - 120
    - 124
    - 64
    - 68
    - 72
    - 76
    - 80
    - 84
    - 88
    - 92
  associated_cpus:
    each:
    - 32-35
    - 36-39
    - 40-43
    - 44-47
    - 48-51
    - 52-55
    - 56-59
    - 60-63
    - 0-3
    - 4-7
    - 8-11
    - 12-15
    - 16-19
    - 20-23
    - 24-27
    - 28-31
    - 96-99
    - 100-103
    - 104-107
    - 108-111
    - 112-115
    - 116-119
    - 120-123
    - 124-127
    - 64-67
    - 68-71
    - 72-75
    - 76-79
    - 80-83
    - 84-87
    - 88-91
    - 92-95
  identifier: '0x00000020'
  format:
    event: config:0-7
  events:
    back_invalid: config=0x29
    prefetch_drop: config=0x42
    rd_cpipe: config=0x0
    rd_hit_cpipe: config=0x2
    rd_hit_spipe: config=0x22
    rd_spipe: config=0x20
    retry_cpu: config=0x40
    retry_ring: config=0x41
    victim_num: config=0x4
    wr_cpipe: config=0x1
    wr_hit_cpipe: config=0x3
    wr_hit_spipe: config=0x23
    wr_spipe: config=0x21
- name: kprobe
  type: 8
  format:
    retprobe: config:0
- name: smmuv3_pmcg_{100020,140020,200100020,200140020}
  type: 12
  cpumask: 0
  format:
    event: config:0-15
    filter_enable: config1:33
    filter_span: config1:32
    filter_stream_id: config1:0-31
  events:
    config_cache_miss: event=0x03
    config_struct_access: event=0x05
    cycles: event=0x00
    tlb_miss: event=0x02
    trans_table_walk_access: event=0x04
    transaction: event=0x01
- name: software
  type: 1
- name: tracepoint
  type: 2
- name: uprobe
  type: 9
  format:
    ref_ctr_offset: config:32-63
    retprobe: config:0
