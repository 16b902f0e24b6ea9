# A machine for pmucat. Use it with: pmucat --sysroot FILE
# Modelled, not captured from hardware: type numbers and the like are assumed.
version: 1
name: vera-2s
origin: modelled
arch: aarch64
cpus:
  online: 0-351
  midr: '0x4e0f0100'
  sockets:
    268435456: 0-87,176-263
    285212672: 88-175,264-351
  nodes:
    0: 0-87,176-263
    1: 88-175,264-351
  l3: unknown
  clusters:
  - 0-87,176-263
  - 88-175,264-351
  cores:
  - 0,176 x176
pmus:
- name: arm_spe_0
  type: 11
  cpumask: 0-351
  format:
    branch_filter: config:32
    discard: config:35
    event_filter: config1:0-63
    inv_data_src_filter: config4:0-63
    inv_event_filter: config3:0-63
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
    event_filter: '0xffff0000ff06f8ea'
    min_interval: 256
- name: armv8_pmuv3_0
  type: 10
  cpus: 0-351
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
    branches: 32
    bus_slots: '0x00000002'
    bus_width: '0x00000020'
    slots: '0x0000000a'
    threshold_max: '0x000000ff'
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
- name: nvidia_cmem_latency_pmu_{0..1}
  type: {each: [45, 49]}
  cpumask: {each: [0, 88]}
  associated_cpus: {each: ['0-87,176-263', '88-175,264-351']}
  identifier: NVDA2021
  format:
    event: config:0-1
  events:
    cycles: event=0x0
    rd_cum_outs: event=0x2
    rd_req: event=0x1
- name: nvidia_nvclink_pmu_{0..1}
  type: {each: [47, 51]}
  cpumask: {each: [0, 88]}
  associated_cpus: {each: ['0-87,176-263', '88-175,264-351']}
  identifier: NVDA2022
  format:
    event: config:0-3
  events:
    cycles: event=0x0
    in_rd_cum_outs: event=0x1
    in_rd_req: event=0x2
    out_rd_cum_outs: event=0x5
    out_rd_req: event=0x6
- name: nvidia_nvdlink_pmu_{0..1}
  type: {each: [48, 52]}
  cpumask: {each: [0, 88]}
  associated_cpus: {each: ['0-87,176-263', '88-175,264-351']}
  identifier: NVDA2020
  format:
    event: config:0-3
  events:
    cycles: event=0x0
    in_rd_cum_outs: event=0x1
    in_rd_req: event=0x2
- name: nvidia_nvlink_c2c_pmu_{0..1}
  type: {each: [46, 50]}
  cpumask: {each: [0, 88]}
  associated_cpus: {each: ['0-87,176-263', '88-175,264-351']}
  identifier: NVDA2023
  format:
    event: config:0-3
    gpu_mask: config1:0-1
  events:
    cycles: event=0x0
    in_rd_cum_outs: event=0x1
    in_rd_req: event=0x2
    in_wr_cum_outs: event=0x3
    in_wr_req: event=0x4
    out_rd_cum_outs: event=0x5
    out_rd_req: event=0x6
    out_wr_cum_outs: event=0x7
    out_wr_req: event=0x8
- name: nvidia_pcie_pmu_{0..1}_rc_{0..5}
  type: {each: [20..25, 33..38]}
  cpumask: {each: [0, 88]}
  associated_cpus: {each: ['0-87,176-263', '88-175,264-351']}
  identifier: 1030136b
  format:
    dst_loc_cmem: config2:0
    dst_loc_gmem: config2:1
    dst_loc_pcie_cxl: config2:3
    dst_loc_pcie_p2p: config2:2
    dst_rem: config2:4
    event: config:0-32
    src_bdf: config1:8-23
    src_bdf_en: config1:24
    src_rp_mask: config1:0-7
  events:
    cycles: event=0x100000000
    rd_bytes: event=0x0
    rd_cum_outs: event=0x4
    rd_req: event=0x2
    wr_bytes: event=0x1
    wr_req: event=0x3
- name: nvidia_pcie_tgt_pmu_{0..1}_rc_{0..5}
  type: {each: [26..31, 39..44]}
  cpumask: {each: [0, 88]}
  associated_cpus: {each: ['0-87,176-263', '88-175,264-351']}
  identifier: 1070036b
  format:
    dst_addr_base: config1:0-63
    dst_addr_en: config:11
    dst_addr_mask: config2:0-63
    dst_rp_mask: config:3-10
    event: config:0-2
  events:
    cycles: event=0x4
    rd_bytes: event=0x0
    rd_req: event=0x2
    wr_bytes: event=0x1
    wr_req: event=0x3
- name: nvidia_ucf_pmu_{0..1}
  type: {each: [19, 32]}
  cpumask: {each: [0, 88]}
  associated_cpus: {each: ['0-87,176-263', '88-175,264-351']}
  identifier: 2cf2036b
  format:
    dst_loc_cmem: config1:8
    dst_loc_gmem: config1:9
    dst_loc_other: config1:10
    dst_rem: config1:11
    event: config:0-32
    src_loc_cpu: config1:1
    src_loc_noncpu: config1:0
    src_rem: config1:2
  events:
    bus_cycles: event=0x1d
    cycles: event=0x100000000
    ext_snp_access: event=0x181
    ext_snp_evict: event=0x182
    local_snoop: event=0x180
    mem_access_rd: event=0x121
    mem_access_wr: event=0x122
    mem_bytes_rd: event=0x123
    mem_bytes_wr: event=0x124
    slc_access_atomic: event=0x184
    slc_access_dataless: event=0x183
    slc_access_rd: event=0x111
    slc_access_wr: event=0x112
    slc_allocate: event=0xf0
    slc_bytes_rd: event=0x113
    slc_bytes_wr: event=0x114
    slc_hit_rd: event=0x119
    slc_refill_rd: event=0x109
    slc_refill_wr: event=0x10a
    slc_wb: event=0xf3
- name: smmuv3_pmcg_{5002,5042,11002,20005002,20005042,20011002}
  type: 13
  cpumask: 0
  identifier: '0x4870043b'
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
