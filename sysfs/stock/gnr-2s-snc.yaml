# A machine for pmucat. Use it with: pmucat --sysroot FILE
# Modelled, not captured from hardware: type numbers and the like are assumed.
version: 1
name: gnr-2s-snc
origin: modelled
arch: x86_64
cpu_id: GenuineIntel-6-AD-1
nmi_watchdog: 1
cpus:
  online: 0-479
  sockets:
    0: 0-119,240-359
    1: 120-239,360-479
  dies:
    0: 0-119,240-359
    1: 120-239,360-479
  nodes:
    0: 0-39,240-279 x6
  l3:
  - 0-119,240-359
  - 120-239,360-479
  clusters:
  - 0,240 x240
  cores:
  - 0,240 x240
pmus:
- name: breakpoint
  type: 5
- name: cpu
  type: 4
  format:
    cmask: config:24-31
    edge: config:18
    event: config:0-7
    frontend: config1:0-23
    in_tx: config:32
    in_tx_cp: config:33
    inv: config:23
    ldlat: config1:0-15
    offcore_rsp: config1:0-63
    pc: config:19
    umask: config:8-15
  events:
    branch-instructions: event=0xc4
    branch-misses: event=0xc5
    bus-cycles: event=0x3c,umask=0x01
    cache-misses: event=0x2e,umask=0x41
    cache-references: event=0x2e,umask=0x4f
    cpu-cycles: event=0x3c
    cycles-ct: event=0x3c,in_tx=1,in_tx_cp=1
    cycles-t: event=0x3c,in_tx=1
    instructions: event=0xc0
    mem-loads: event=0xcd,umask=0x1,ldlat=3
    mem-stores: event=0xcd,umask=0x2
    ref-cycles: event=0x3c,umask=0x01
    slots: event=0x00,umask=0x4
    topdown-bad-spec: event=0x00,umask=0x81
    topdown-be-bound: event=0x00,umask=0x83
    topdown-br-mispredict: event=0x00,umask=0x85
    topdown-fe-bound: event=0x00,umask=0x82
    topdown-fetch-lat: event=0x00,umask=0x86
    topdown-heavy-ops: event=0x00,umask=0x84
    topdown-mem-bound: event=0x00,umask=0x87
    topdown-retiring: event=0x00,umask=0x80
    tx-abort: event=0xc9,umask=0x4
    tx-capacity-read: event=0x54,umask=0x80
    tx-capacity-write: event=0x54,umask=0x2
    tx-commit: event=0xc9,umask=0x2
    tx-conflict: event=0x54,umask=0x1
    tx-start: event=0xc9,umask=0x1
  caps:
    branches: 32
    max_precise: 3
    pmu_name: granite_rapids
- name: cstate_core
  type: 15
  cpumask: 0-239
  format:
    event: config:0-63
  events:
    c1-residency: event=0x00
    c6-residency: event=0x02
- name: cstate_pkg
  type: 16
  cpumask: 0,120
  format:
    event: config:0-63
  events:
    c2-residency: event=0x00
    c6-residency: event=0x02
- name: dsa0
  type: 13
  cpumask: 0
  format:
    event: config:4-31
    event_category: config:0-3
    filter_eng: config1:52-59
    filter_pgsz: config1:40-43
    filter_sz: config1:44-51
    filter_tc: config1:32-39
    filter_wq: config1:0-31
- name: iax1
  like: dsa0
  type: 14
  cpumask: 0
- name: intel_bts
  type: 11
- name: intel_pt
  type: 12
  format:
    branch: config:13
    cyc: config:1
    cyc_thresh: config:19-22
    event: config:31
    fup_on_ptw: config:5
    mtc: config:9
    mtc_period: config:14-17
    noretcomp: config:11
    notnt: config:55
    psb_period: config:24-27
    pt: config:0
    ptw: config:12
    pwr_evt: config:4
    tsc: config:10
  caps:
    cr3_filtering: 1
    cycle_thresholds: 3f
    event_trace: 0
    ip_filtering: 1
    max_subleaf: 1
    mtc: 1
    mtc_periods: 249
    num_address_ranges: 2
    output_subsys: 0
    payloads_lip: 0
    power_event_trace: 0
    psb_cyc: 1
    psb_periods: 3f
    ptwrite: 1
    single_range_output: 1
    tnt_disable: 0
    topa_multiple_entries: 1
    topa_output: 1
- name: kprobe
  type: 8
  format:
    retprobe: config:0
- name: msr
  type: 10
  format:
    event: config:0-63
  events:
    aperf: event=0x01
    cpu_thermal_margin: event=0x07
    cpu_thermal_margin.snapshot: 1
    cpu_thermal_margin.unit: C
    mperf: event=0x02
    pperf: event=0x03
    smi: event=0x04
    tsc: event=0x00
- name: software
  type: 1
- name: tracepoint
  type: 2
- name: uncore_b2cmi_{0..11}
  type: 23
  cpumask: 0,120
  alias: {each: 'uncore_type_16_{0..11}'}
  format:
    edge: config:18
    event: config:0-7
    inv: config:23
    thresh: config:24-31
    umask: config:8-15,32-55
- name: uncore_b2cxl_{0..5}
  like: uncore_b2cmi_0
  type: 287
  cpumask: 0,120
  alias: {each: 'uncore_type_17_{0..5}'}
- name: uncore_b2hot_{1..6,9,11..12,14}
  type: 200
  cpumask: 0,120
  alias: {each: 'uncore_type_15_{1..6,9,11..12,14}'}
  format:
    edge: config:18
    event: config:0-7
    inv: config:23
    thresh: config:24-31
    umask: config:8-15
- name: uncore_b2upi_{0..5}
  like: uncore_b2cmi_0
  type: 35
  cpumask: 0,120
  alias: {each: 'uncore_type_18_{0..5}'}
- name: uncore_cha_{0..119}
  type: 53
  cpumask: 0,120
  alias: {each: 'uncore_type_0_{0..119}'}
  format:
    edge: config:18
    event: config:0-7
    filter_tid: config1:0-9
    inv: config:23
    thresh: config:24-31
    tid_en: config:16
    umask: config:8-15,32-63
- name: uncore_cxlcm_{2,4,6,16,18}
  like: uncore_b2cmi_0
  type: 277
  cpumask: 0,120
  alias: {each: 'uncore_type_12_{2,4,6,16,18}'}
- name: uncore_cxldp_{2,4,6,16,18}
  like: uncore_b2cmi_0
  type: 282
  cpumask: 0,120
  alias: {each: 'uncore_type_13_{2,4,6,16,18}'}
- name: uncore_iio_{1..6,9,11..12,14}
  type: 173
  cpumask: 0,120
  alias: {each: 'uncore_type_1_{1..6,9,11..12,14}'}
  format:
    ch_mask: config:36-47
    edge: config:18
    event: config:0-7
    fc_mask: config:48-50
    inv: config:23
    thresh: config:24-35
    umask: config:8-15
- name: uncore_iio_free_running_{0..14}
  type: 250
  cpumask: 0,120
  format:
    event: config:0-7
    umask: config:8-15
  events:
    bw_in_port0: event=0xff,umask=0x20
    bw_in_port0.scale: '3.0517578125e-5'
    bw_in_port0.unit: MiB
    bw_in_port1: event=0xff,umask=0x21
    bw_in_port1.scale: '3.0517578125e-5'
    bw_in_port1.unit: MiB
    bw_in_port2: event=0xff,umask=0x22
    bw_in_port2.scale: '3.0517578125e-5'
    bw_in_port2.unit: MiB
    bw_in_port3: event=0xff,umask=0x23
    bw_in_port3.scale: '3.0517578125e-5'
    bw_in_port3.unit: MiB
    bw_in_port4: event=0xff,umask=0x24
    bw_in_port4.scale: '3.0517578125e-5'
    bw_in_port4.unit: MiB
    bw_in_port5: event=0xff,umask=0x25
    bw_in_port5.scale: '3.0517578125e-5'
    bw_in_port5.unit: MiB
    bw_in_port6: event=0xff,umask=0x26
    bw_in_port6.scale: '3.0517578125e-5'
    bw_in_port6.unit: MiB
    bw_in_port7: event=0xff,umask=0x27
    bw_in_port7.scale: '3.0517578125e-5'
    bw_in_port7.unit: MiB
    ioclk: event=0xff,umask=0x10
- name: uncore_imc_{0..11}
  type: 265
  cpumask: 0,120
  alias: {each: 'uncore_type_6_{0..11}'}
  format:
    edge: config:18
    event: config:0-7
    inv: config:23
    thresh: config:24-31
    umask: config:8-15,32-55
  events:
    cas_count_read_sch0: event=0x05,umask=0xcf
    cas_count_read_sch0.scale: '6.103515625e-5'
    cas_count_read_sch0.unit: MiB
    cas_count_read_sch1: event=0x06,umask=0xcf
    cas_count_read_sch1.scale: '6.103515625e-5'
    cas_count_read_sch1.unit: MiB
    cas_count_write_sch0: event=0x05,umask=0xf0
    cas_count_write_sch0.scale: '6.103515625e-5'
    cas_count_write_sch0.unit: MiB
    cas_count_write_sch1: event=0x06,umask=0xf0
    cas_count_write_sch1.scale: '6.103515625e-5'
    cas_count_write_sch1.unit: MiB
    clockticks: event=0x01,umask=0x00
- name: uncore_irp_{1..6,9,11..12,14}
  like: uncore_b2cmi_0
  type: 183
  cpumask: 0,120
  alias: {each: 'uncore_type_2_{1..6,9,11..12,14}'}
- name: uncore_mdf_sbo_{0..39}
  like: uncore_b2hot_1
  type: 210
  cpumask: 0,120
  alias: {each: 'uncore_type_20_{0..39}'}
- name: uncore_pciex8_{0..5}
  like: uncore_b2cmi_0
  type: 47
  cpumask: 0,120
  alias: {each: 'uncore_type_22_{0..5}'}
- name: uncore_pciex16_{0..5}
  like: uncore_b2cmi_0
  type: 41
  cpumask: 0,120
  alias: {each: 'uncore_type_21_{0..5}'}
- name: uncore_pcu_{0..4}
  like: uncore_b2hot_1
  type: 193
  cpumask: 0,120
  alias: {each: 'uncore_type_4_{0..4}'}
- name: uncore_ubox_{0..1}
  like: uncore_b2hot_1
  type: 198
  cpumask: 0,120
  alias: {each: 'uncore_type_5_{0..1}'}
- name: uncore_upi_{0..5}
  like: uncore_b2cmi_0
  type: 17
  cpumask: 0,120
  alias: {each: 'uncore_type_8_{0..5}'}
- name: uprobe
  type: 9
  format:
    ref_ctr_offset: config:32-63
    retprobe: config:0
