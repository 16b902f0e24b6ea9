# A machine for pmucat. Use it with: pmucat --sysroot FILE
# Modelled, not captured from hardware: type numbers and the like are assumed.
version: 1
name: adl-hybrid
origin: modelled
arch: x86_64
cpu_id: GenuineIntel-6-97-2
nmi_watchdog: 1
cpus:
  online: 0-23
  sockets:
    0: 0-23
  dies:
    0: 0-23
  nodes:
    0: 0-23
  l3:
  - 0-23
  clusters:
  - 0-1 x8
  - 16-19
  - 20-23
  cores:
  - 0-1 x8
  - 16 x8
pmus:
- name: breakpoint
  type: 5
- name: cpu_atom
  type: 10
  cpus: 16-23
  format:
    cmask: config:24-31
    edge: config:18
    event: config:0-7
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
    instructions: event=0xc0
    mem-loads: event=0xd0,umask=0x5,ldlat=3
    mem-stores: event=0xd0,umask=0x6
    ref-cycles: event=0x3c,umask=0x01
    topdown-bad-spec: event=0x73,umask=0x0
    topdown-be-bound: event=0x74,umask=0x0
    topdown-fe-bound: event=0x71,umask=0x0
    topdown-retiring: event=0xc2,umask=0x0
  caps:
    branches: 32
    max_precise: 3
    pmu_name: alderlake_hybrid
- name: cpu_core
  type: 4
  cpus: 0-15
  format:
    cmask: config:24-31
    edge: config:18
    event: config:0-7
    frontend: config1:0-23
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
    instructions: event=0xc0
    mem-loads: event=0xcd,umask=0x1,ldlat=3
    mem-loads-aux: event=0x03,umask=0x82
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
  caps:
    branches: 32
    max_precise: 3
    pmu_name: alderlake_hybrid
- name: cstate_core
  type: 31
  cpumask: 0,2,4,6,8,10,12,14,16-23
  format:
    event: config:0-63
  events:
    c1-residency: event=0x00
    c6-residency: event=0x02
    c7-residency: event=0x03
- name: cstate_pkg
  type: 32
  cpumask: 0
  format:
    event: config:0-63
  events:
    c10-residency: event=0x06
    c2-residency: event=0x00
    c3-residency: event=0x01
    c6-residency: event=0x02
    c8-residency: event=0x04
- name: i915
  type: 34
  cpumask: 0
  format:
    i915_eventid: config:0-20
  events:
    actual-frequency: config=0x100000
    actual-frequency.unit: M
    bcs0-busy: config=0x1000
    bcs0-busy.unit: ns
    bcs0-sema: config=0x1002
    bcs0-sema.unit: ns
    bcs0-wait: config=0x1001
    bcs0-wait.unit: ns
    interrupts: config=0x100002
    rc6-residency: config=0x100003
    rc6-residency.unit: ns
    rcs0-busy: config=0x0
    rcs0-busy.unit: ns
    rcs0-sema: config=0x2
    rcs0-sema.unit: ns
    rcs0-wait: config=0x1
    rcs0-wait.unit: ns
    requested-frequency: config=0x100001
    requested-frequency.unit: M
    software-gt-awake-time: config=0x100004
    software-gt-awake-time.unit: ns
    vcs0-busy: config=0x2000
    vcs0-busy.unit: ns
    vcs0-sema: config=0x2002
    vcs0-sema.unit: ns
    vcs0-wait: config=0x2001
    vcs0-wait.unit: ns
    vcs1-busy: config=0x2010
    vcs1-busy.unit: ns
    vcs1-sema: config=0x2012
    vcs1-sema.unit: ns
    vcs1-wait: config=0x2011
    vcs1-wait.unit: ns
    vecs0-busy: config=0x3000
    vecs0-busy.unit: ns
    vecs0-sema: config=0x3002
    vecs0-sema.unit: ns
    vecs0-wait: config=0x3001
    vecs0-wait.unit: ns
- name: intel_bts
  type: 12
- name: intel_pt
  type: 13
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
  type: 11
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
  type: 33
  cpumask: 0
  format:
    event: config:0-7
  events:
    energy-cores: event=0x01
    energy-cores.scale: '2.3283064365386962890625e-10'
    energy-cores.unit: Joules
    energy-gpu: event=0x04
    energy-gpu.scale: '2.3283064365386962890625e-10'
    energy-gpu.unit: Joules
    energy-pkg: event=0x02
    energy-pkg.scale: '2.3283064365386962890625e-10'
    energy-pkg.unit: Joules
- name: software
  type: 1
- name: tracepoint
  type: 2
- name: uncore_arb_{0..1}
  type: 24
  cpumask: 0
  format:
    cmask: config:24-28
    edge: config:18
    event: config:0-7
    inv: config:23
    umask: config:8-15
- name: uncore_cbox_{0..9}
  type: 14
  cpumask: 0
  format:
    edge: config:18
    event: config:0-7
    inv: config:23
    threshold: config:24-29
    umask: config:8-15
- name: uncore_clock
  type: 26
  cpumask: 0
  format:
    event: config:0-7
  events:
    clockticks: event=0xff
- name: uncore_imc_{0..1}
  type: 27
  cpumask: 0
  format:
    chmask: config:8-11
    edge: config:18
    event: config:0-7
- name: uncore_imc_free_running_{0..1}
  type: 29
  cpumask: 0
  format:
    event: config:0-7
    umask: config:8-15
  events:
    data_read: event=0xff,umask=0x20
    data_read.scale: '6.103515625e-5'
    data_read.unit: MiB
    data_total: event=0xff,umask=0x10
    data_total.scale: '6.103515625e-5'
    data_total.unit: MiB
    data_write: event=0xff,umask=0x30
    data_write.scale: '6.103515625e-5'
    data_write.unit: MiB
- name: uprobe
  type: 9
  format:
    ref_ctr_offset: config:32-63
    retprobe: config:0
