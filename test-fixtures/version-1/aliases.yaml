aliases:
  waiting: [STALLS.LONG, cpu/spins/]
events:
- name: wide-reads
  pmu: uncore_imc
  terms: event=0x5,umask=0x102
  cpu: GenuineIntel-6-EE
