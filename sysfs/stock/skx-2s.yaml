# A machine for pmucat. Use it with: pmucat --sysroot FILE
# Modelled, not captured from hardware: type numbers and the like are assumed.
version: 1
name: skx-2s
origin: modelled
arch: x86_64
cpu_id: GenuineIntel-6-55-4
nmi_watchdog: 1
constants:
  system_tsc_freq: 2000000000
cpus:
  online: 0-79
  sockets:
    0: 0-19,40-59
    1: 20-39,60-79
  dies:
    0: 0-19,40-59
    1: 20-39,60-79
  nodes:
    0: 0-19,40-59
    1: 20-39,60-79
  l3:
  - 0-19,40-59
  - 20-39,60-79
  clusters:
  - 0,40 x40
  cores:
  - 0,40 x40
pmus:
- name: breakpoint
  type: 5
- name: cpu
  type: 4
  format:
    any: config:21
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
    el-abort: event=0xc8,umask=0x4
    el-capacity: event=0x54,umask=0x2
    el-commit: event=0xc8,umask=0x2
    el-conflict: event=0x54,umask=0x1
    el-start: event=0xc8,umask=0x1
    instructions: event=0xc0
    mem-loads: event=0xcd,umask=0x1,ldlat=3
    mem-stores: event=0xd0,umask=0x82
    ref-cycles: event=0x00,umask=0x03
    topdown-fetch-bubbles: event=0x9c,umask=0x1
    topdown-recovery-bubbles: event=0xd,umask=0x1,cmask=1,any=1
    topdown-recovery-bubbles.scale: 2
    topdown-slots-issued: event=0xe,umask=0x1
    topdown-slots-retired: event=0xc2,umask=0x2
    topdown-total-slots: event=0x3c,umask=0x0,any=1
    topdown-total-slots.scale: 2
    tx-abort: event=0xc9,umask=0x4
    tx-capacity: event=0x54,umask=0x2
    tx-commit: event=0xc9,umask=0x2
    tx-conflict: event=0x54,umask=0x1
    tx-start: event=0xc9,umask=0x1
  caps:
    branches: 32
    max_precise: 3
    pmu_name: skylake
- name: cstate_core
  type: 70
  cpumask: 0-39
  format:
    event: config:0-63
  events:
    c3-residency: event=0x01
    c6-residency: event=0x02
    c7-residency: event=0x03
- name: cstate_pkg
  type: 71
  cpumask: 0,20
  format:
    event: config:0-63
  events:
    c2-residency: event=0x00
    c3-residency: event=0x01
    c6-residency: event=0x02
    c7-residency: event=0x03
- name: intel_pt
  type: 11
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
    cycle_thresholds: 3fff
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
    ptwrite: 0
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
- name: power
  type: 72
  cpumask: 0,20
  format:
    event: config:0-7
  events:
    energy-pkg: event=0x02
    energy-pkg.scale: '2.3283064365386962890625e-10'
    energy-pkg.unit: Joules
    energy-ram: event=0x03
    energy-ram.scale: '2.3283064365386962890625e-10'
    energy-ram.unit: Joules
- name: software
  type: 1
- name: tracepoint
  type: 2
- name: uncore_cha_{0..19}
  type: 31
  cpumask: 0,20
  format:
    edge: config:18
    event: config:0-7
    filter_all_op: config1:35
    filter_isoc: config1:63
    filter_loc: config1:33
    filter_nc: config1:62
    filter_nm: config1:36
    filter_not_nm: config1:37
    filter_opc0: config1:41-50
    filter_opc1: config1:51-60
    filter_rem: config1:32
    filter_state: config1:17-26
    filter_tid: config1:0-8
    inv: config:23
    thresh: config:24-31
    tid_en: config:19
    umask: config:8-15
- name: uncore_iio_{0..5}
  type: 51
  cpumask: 0,20
  format:
    ch_mask: config:36-43
    edge: config:18
    event: config:0-7
    fc_mask: config:44-46
    inv: config:23
    thresh: config:24-35
    umask: config:8-15
- name: uncore_iio_free_running_{0..5}
  type: 57
  cpumask: 0,20
  format:
    event: config:0-7
    umask: config:8-15
  events:
    bw_in_port0: event=0xff,umask=0x20
    bw_in_port0.scale: '3.814697266e-6'
    bw_in_port0.unit: MiB
    bw_in_port1: event=0xff,umask=0x21
    bw_in_port1.scale: '3.814697266e-6'
    bw_in_port1.unit: MiB
    bw_in_port2: event=0xff,umask=0x22
    bw_in_port2.scale: '3.814697266e-6'
    bw_in_port2.unit: MiB
    bw_in_port3: event=0xff,umask=0x23
    bw_in_port3.scale: '3.814697266e-6'
    bw_in_port3.unit: MiB
    bw_out_port0: event=0xff,umask=0x24
    bw_out_port0.scale: '3.814697266e-6'
    bw_out_port0.unit: MiB
    bw_out_port1: event=0xff,umask=0x25
    bw_out_port1.scale: '3.814697266e-6'
    bw_out_port1.unit: MiB
    bw_out_port2: event=0xff,umask=0x26
    bw_out_port2.scale: '3.814697266e-6'
    bw_out_port2.unit: MiB
    bw_out_port3: event=0xff,umask=0x27
    bw_out_port3.scale: '3.814697266e-6'
    bw_out_port3.unit: MiB
    ioclk: event=0xff,umask=0x10
    util_in_port0: event=0xff,umask=0x30
    util_in_port1: event=0xff,umask=0x32
    util_in_port2: event=0xff,umask=0x34
    util_in_port3: event=0xff,umask=0x36
    util_out_port0: event=0xff,umask=0x31
    util_out_port1: event=0xff,umask=0x33
    util_out_port2: event=0xff,umask=0x35
    util_out_port3: event=0xff,umask=0x37
- name: uncore_imc_{0..5}
  type: 12
  cpumask: 0,20
  format:
    edge: config:18
    event: config:0-7
    inv: config:23
    thresh: config:24-31
    umask: config:8-15
  events:
    cas_count_read: event=0x04,umask=0x03
    cas_count_read.scale: '6.103515625e-5'
    cas_count_read.unit: MiB
    cas_count_write: event=0x04,umask=0x0c
    cas_count_write.scale: '6.103515625e-5'
    cas_count_write.unit: MiB
    clockticks: event=0x00,umask=0x00
- name: uncore_irp_{0..5}
  type: 63
  cpumask: 0,20
  format:
    edge: config:18
    event: config:0-7
    inv: config:23
    thresh: config:24-31
    umask: config:8-15
- name: uncore_m2m_{0..1}
  like: uncore_irp_0
  type: 18
  cpumask: 0,20
- name: uncore_m2pcie_{0..3}
  like: uncore_irp_0
  type: 23
  cpumask: 0,20
- name: uncore_m3upi_{0..2}
  like: uncore_irp_0
  type: 27
  cpumask: 0,20
- name: uncore_pcu
  type: 69
  cpumask: 0,20
  format:
    edge: config:18
    event: config:0-7
    filter_band0: config1:0-7
    filter_band1: config1:8-15
    filter_band2: config1:16-23
    filter_band3: config1:24-31
    inv: config:23
    occ_edge_det: config:31
    occ_invert: config:30
    thresh: config:24-31
    umask: config:8-15
- name: uncore_ubox
  type: 30
  cpumask: 0,20
  format:
    edge: config:18
    event: config:0-7
    inv: config:23
    thresh: config:24-28
    umask: config:8-15
- name: uncore_upi_{0..2}
  type: 20
  cpumask: 0,20
  format:
    edge: config:18
    event: config:0-7
    inv: config:23
    thresh: config:24-31
    umask: config:8-15,32-43,45-55
- name: uprobe
  type: 9
  format:
    ref_ctr_offset: config:32-63
    retprobe: config:0
