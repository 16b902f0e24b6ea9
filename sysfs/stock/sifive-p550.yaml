# A machine for pmucat. Use it with: pmucat --sysroot FILE
# Modelled, not captured from hardware: type numbers and the like are assumed.
version: 1
name: sifive-p550
origin: modelled
arch: riscv64
cpu_id: 0x489-0x8000000000000008-0x6220425
cpus:
  online: 0-3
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
- name: cpu
  type: 4
  format:
    event: config:0-55
    firmware: config:62-63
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
