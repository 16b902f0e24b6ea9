# A machine for pmucat. Use it with: pmucat --sysroot FILE
# Modelled, not captured from hardware: type numbers and the like are assumed.
version: 1
name: grace-2s
origin: modelled
arch: aarch64
cpus:
  online: 0-143
  midr: '0x410fd4f0'
  sockets:
    268435456: 0-71
    285212672: 72-143
  nodes:
    0: 0-71
    1: 72-143
  l3: unknown
  clusters:
  - 0-71
  - 72-143
  cores:
  - 0 x144
pmus:
- name: arm_spe_0
  type: 11
  cpumask: 0-143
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
    count_size: 16
    ernd: 1
    event_filter: '0xffff0000ff06f8aa'
    min_interval: 1024
- name: armv8_pmuv3_0
  type: 10
  cpus: 0-143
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
    cnt_cycles: event=0x4004
    cpu_cycles: event=0x0011
    cti_trigout4: event=0x4018
    cti_trigout5: event=0x4019
    cti_trigout6: event=0x401a
    cti_trigout7: event=0x401b
    dtlb_walk: event=0x0034
    exc_return: event=0x000a
    exc_taken: event=0x0009
    inst_retired: event=0x0008
    inst_spec: event=0x001b
    itlb_walk: event=0x0035
    l1d_cache: event=0x0004
    l1d_cache_lmiss_rd: event=0x0039
    l1d_cache_refill: event=0x0003
    l1d_cache_wb: event=0x0015
    l1d_tlb: event=0x0025
    l1d_tlb_refill: event=0x0005
    l1i_cache: event=0x0014
    l1i_cache_lmiss: event=0x4006
    l1i_cache_refill: event=0x0001
    l1i_tlb: event=0x0026
    l1i_tlb_refill: event=0x0002
    l2d_cache: event=0x0016
    l2d_cache_allocate: event=0x0020
    l2d_cache_lmiss_rd: event=0x4009
    l2d_cache_refill: event=0x0017
    l2d_cache_wb: event=0x0018
    l2d_tlb: event=0x002f
    l2d_tlb_refill: event=0x002d
    l3d_cache: event=0x002b
    l3d_cache_allocate: event=0x0029
    l3d_cache_lmiss_rd: event=0x400b
    l3d_cache_refill: event=0x002a
    ld_align_lat: event=0x4021
    ldst_align_lat: event=0x4020
    ll_cache_miss_rd: event=0x0037
    ll_cache_rd: event=0x0036
    mem_access: event=0x0013
    mem_access_checked: event=0x4024
    mem_access_checked_rd: event=0x4025
    mem_access_checked_wr: event=0x4026
    memory_error: event=0x001a
    op_retired: event=0x003a
    op_spec: event=0x003b
    remote_access: event=0x0031
    sample_collision: event=0x4003
    sample_feed: event=0x4001
    sample_filtrate: event=0x4002
    sample_pop: event=0x4000
    st_align_lat: event=0x4022
    stall: event=0x003c
    stall_backend: event=0x0024
    stall_backend_mem: event=0x4005
    stall_frontend: event=0x0023
    stall_slot: event=0x003f
    stall_slot_backend: event=0x003d
    stall_slot_frontend: event=0x003e
    trb_wrap: event=0x400c
    trcextout0: event=0x4010
    trcextout1: event=0x4011
    trcextout2: event=0x4012
    trcextout3: event=0x4013
    ttbr_write_retired: event=0x001c
  caps:
    bus_slots: '0x00000002'
    bus_width: '0x00000020'
    slots: '0x00000008'
    threshold_max: '0x00000000'
- name: breakpoint
  type: 5
- name: cs_etm
  type: 12
  format:
    branch_broadcast: config:8
    cc_threshold: config3:0-11
    configid: config2:32-63
    contextid: config:15
    contextid1: config:14
    contextid2: config:15
    cycacc: config:12
    preset: config:0-3
    retstack: config:29
    sinkid: config2:0-31
    timestamp: config:4-7
  events:
    autofdo: configid=0x00000000a7c3dddd
    panicstop: configid=0x00000000a5107a27
- name: kprobe
  type: 8
  format:
    retprobe: config:0
- name: nvidia_cnvlink_pmu_{0..1}
  type: {each: [25, 30]}
  cpumask: {each: [0, 72]}
  associated_cpus: {each: [0-71, 72-143]}
  identifier: 1060036b
  format:
    event: config:0-32
    rem_socket: config1:0-3
  events:
    cycles: event=0x100000000
    rd_bytes_loc: event=0x0
    rd_bytes_rem: event=0x1
    rd_cum_outs_loc: event=0xc
    rd_cum_outs_rem: event=0xd
    rd_req_loc: event=0x6
    rd_req_rem: event=0x7
    total_bytes_loc: event=0x4
    total_bytes_rem: event=0x5
    total_req_loc: event=0xa
    total_req_rem: event=0xb
    wr_bytes_loc: event=0x2
    wr_bytes_rem: event=0x3
    wr_req_loc: event=0x8
    wr_req_rem: event=0x9
- name: nvidia_nvlink_c2c0_pmu_{0..1}
  type: {each: [24, 29]}
  cpumask: {each: [0, 72]}
  associated_cpus: {each: [0-71, 72-143]}
  identifier: 1050036b
  format:
    event: config:0-32
    port: config1:0-1
  events:
    cycles: event=0x100000000
    rd_bytes_loc: event=0x0
    rd_bytes_rem: event=0x1
    rd_cum_outs_loc: event=0xc
    rd_cum_outs_rem: event=0xd
    rd_req_loc: event=0x6
    rd_req_rem: event=0x7
    total_bytes_loc: event=0x4
    total_bytes_rem: event=0x5
    total_req_loc: event=0xa
    total_req_rem: event=0xb
    wr_bytes_loc: event=0x2
    wr_bytes_rem: event=0x3
    wr_req_loc: event=0x8
    wr_req_rem: event=0x9
- name: nvidia_nvlink_c2c1_pmu_{0..1}
  like: nvidia_nvlink_c2c0_pmu_0
  type: {each: [23, 28]}
  cpumask: {each: [0, 72]}
  associated_cpus: {each: [0-71, 72-143]}
  identifier: 1040036b
- name: nvidia_pcie_pmu_{0..1}
  type: {each: [22, 27]}
  cpumask: {each: [0, 72]}
  associated_cpus: {each: [0-71, 72-143]}
  identifier: 1030036b
  format:
    event: config:0-32
    root_port: config1:0-9
  events:
    cycles: event=0x100000000
    rd_bytes_loc: event=0x0
    rd_bytes_rem: event=0x1
    rd_cum_outs_loc: event=0xc
    rd_cum_outs_rem: event=0xd
    rd_req_loc: event=0x6
    rd_req_rem: event=0x7
    total_bytes_loc: event=0x4
    total_bytes_rem: event=0x5
    total_req_loc: event=0xa
    total_req_rem: event=0xb
    wr_bytes_loc: event=0x2
    wr_bytes_rem: event=0x3
    wr_req_loc: event=0x8
    wr_req_rem: event=0x9
- name: nvidia_scf_pmu_{0..1}
  type: {each: [21, 26]}
  cpumask: {each: [0, 72]}
  associated_cpus: {each: [0-71, 72-143]}
  identifier: 2cf0036b
  format:
    event: config:0-32
  events:
    bus_cycles: event=0x1d
    cmem_rd_access: event=0x1a6
    cmem_rd_data: event=0x1a5
    cmem_rd_outstanding: event=0x1a7
    cmem_wb_access: event=0x1ac
    cmem_wb_data: event=0x1ab
    cmem_wr_access: event=0x1ca
    cmem_wr_data: event=0x1b1
    cmem_wr_total_bytes: event=0x1db
    cycles: event=0x100000000
    gmem_rd_access: event=0x16e
    gmem_rd_data: event=0x16d
    gmem_rd_outstanding: event=0x16f
    gmem_wb_access: event=0x174
    gmem_wb_data: event=0x173
    gmem_wr_access: event=0x17b
    gmem_wr_data: event=0x179
    gmem_wr_total_bytes: event=0x1a0
    remote_socket_rd_access: event=0x1a4
    remote_socket_rd_data: event=0x1a2
    remote_socket_rd_outstanding: event=0x1a3
    remote_socket_wr_total_bytes: event=0x1a1
    scf_cache: event=0xf2
    scf_cache_allocate: event=0xf0
    scf_cache_refill: event=0xf1
    scf_cache_wb: event=0xf3
    socket_0_rd_access: event=0x12d
    socket_0_rd_data: event=0x101
    socket_0_rd_outstanding: event=0x115
    socket_0_wb_access: event=0x135
    socket_0_wb_data: event=0x109
    socket_0_wr_access: event=0x139
    socket_0_wr_data: event=0x17c
    socket_1_rd_access: event=0x12e
    socket_1_rd_data: event=0x102
    socket_1_rd_outstanding: event=0x116
    socket_1_wb_access: event=0x136
    socket_1_wb_data: event=0x10a
    socket_1_wr_access: event=0x13a
    socket_1_wr_data: event=0x17d
    socket_2_rd_access: event=0x12f
    socket_2_rd_data: event=0x103
    socket_2_rd_outstanding: event=0x117
    socket_2_wb_access: event=0x137
    socket_2_wb_data: event=0x10b
    socket_2_wr_access: event=0x13b
    socket_2_wr_data: event=0x17e
    socket_3_rd_access: event=0x130
    socket_3_rd_data: event=0x104
    socket_3_rd_outstanding: event=0x118
    socket_3_wb_access: event=0x138
    socket_3_wb_data: event=0x10c
    socket_3_wr_access: event=0x13c
    socket_3_wr_data: event=0x17f
- name: smmuv3_pmcg_{5002,11002,11042,15002,100005002,100011002,100011042,100015002}
  type: 13
  cpumask: 0
  identifier: '0x4830043b'
  format:
    event: config:0-15
    filter_enable: config1:33
    filter_span: config1:32
    filter_stream_id: config1:0-31
  events:
    config_cache_miss: event=0x03
    config_struct_access: event=0x05
    cycles: event=0x00
    pcie_ats_trans_passed: event=0x07
    pcie_ats_trans_rq: event=0x06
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
