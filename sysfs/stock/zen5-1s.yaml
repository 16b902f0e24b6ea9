# A machine for pmucat. Use it with: pmucat --sysroot FILE
# Modelled, not captured from hardware: type numbers and the like are assumed.
version: 1
name: zen5-1s
origin: modelled
arch: x86_64
cpu_id: AuthenticAMD-26-2-1
nmi_watchdog: 1
cpus:
  online: 0-127
  sockets:
    0: 0-127
  dies:
    0: 0-7,64-71 x8
  nodes:
    0: 0-127
  l3:
  - 0-7,64-71 x8
  clusters:
  - 0,64 x64
  cores:
  - 0,64 x64
pmus:
- name: amd_df
  type: 17
  cpumask: 0
  format:
    event: config:0-7,32-37
    umask: config:8-15,24-27
- name: amd_iommu_{0..3}
  type: 12
  cpumask: 0
  format:
    csource: config:0-7
    devid: config:8-23
    devid_mask: config1:0-15
    domid: config:24-39
    domid_mask: config1:16-31
    pasid: config:40-59
    pasid_mask: config1:32-51
  events:
    cmd_processed: csource=0x11
    cmd_processed_inv: csource=0x12
    ign_rd_wr_mmio_1ff8h: csource=0x14
    int_dte_hit: csource=0x0f
    int_dte_mis: csource=0x10
    mem_dte_hit: csource=0x0a
    mem_dte_mis: csource=0x0b
    mem_iommu_tlb_pde_hit: csource=0x08
    mem_iommu_tlb_pde_mis: csource=0x09
    mem_iommu_tlb_pte_hit: csource=0x06
    mem_iommu_tlb_pte_mis: csource=0x07
    mem_pass_excl: csource=0x03
    mem_pass_pretrans: csource=0x02
    mem_pass_untrans: csource=0x01
    mem_target_abort: csource=0x04
    mem_trans_total: csource=0x05
    page_tbl_read_gst: csource=0x0e
    page_tbl_read_nst: csource=0x0d
    page_tbl_read_tot: csource=0x0c
    smi_blk: csource=0x18
    smi_recv: csource=0x17
    tlb_inv: csource=0x13
    vapic_int_guest: csource=0x16
    vapic_int_non_guest: csource=0x15
- name: amd_l3
  type: 18
  cpumask: 0,8,16,24,32,40,48,56
  format:
    coreid: config:42-44
    enallcores: config:47
    enallslices: config:46
    event: config:0-7
    sliceid: config:48-50
    threadmask: config:56-57
    umask: config:8-15
- name: amd_umc_{0..11}
  type: 19
  cpumask: 0
  format:
    event: config:0-7
    rdwrmask: config:8-9
- name: breakpoint
  type: 5
- name: cpu
  type: 4
  format:
    cmask: config:24-31
    edge: config:18
    event: config:0-7,32-35
    inv: config:23
    umask: config:8-15
  events:
    branch-instructions: event=0xc2
    branch-misses: event=0xc3
    cache-misses: event=0x64,umask=0x09
    cache-references: event=0x60,umask=0xff
    cpu-cycles: event=0x76
    instructions: event=0xc0
    ref-cycles: event=0x120,umask=0x01
    stalled-cycles-frontend: event=0xa9
  caps:
    branches: 16
    max_precise: 0
- name: ibs_fetch
  type: 10
  format:
    l3missonly: config:59
    rand_en: config:57
    swfilt: config2:0
  caps:
    zen4_ibs_extensions: 1
- name: ibs_op
  type: 11
  format:
    cnt_ctl: config:19
    l3missonly: config:16
    ldlat: config1:0-11
    swfilt: config2:0
  caps:
    dtlb_pgsize: 1
    ldlat: 1
    zen4_ibs_extensions: 1
- name: kprobe
  type: 8
  format:
    retprobe: config:0
- name: msr
  type: 16
  format:
    event: config:0-63
  events:
    aperf: event=0x01
    irperf: event=0x06
    mperf: event=0x02
    tsc: event=0x00
- name: power
  type: 31
  cpumask: 0
  format:
    event: config:0-7
  events:
    energy-pkg: event=0x02
    energy-pkg.scale: '2.3283064365386962890625e-10'
    energy-pkg.unit: Joules
- name: power_core
  type: 32
  cpumask: 0-63
  format:
    event: config:0-7
  events:
    energy-core: event=0x01
    energy-core.scale: '2.3283064365386962890625e-10'
    energy-core.unit: Joules
- name: software
  type: 1
- name: tracepoint
  type: 2
- name: uprobe
  type: 9
  format:
    ref_ctr_offset: config:32-63
    retprobe: config:0
