# For zen4-2s. Event 0xa counts CAS commands: reads with mask 1, and writes with mask 2.
rates:
  cycles: 2e9
  instructions: [{rate: 3e9, scope: 'socket:0'}, {rate: 5e9, scope: 'socket:1'}]
  amd_umc/event=0xa,rdwrmask=1/: [{rate: 5e7, scope: 'socket:0'}, {rate: 1e8, scope: 'socket:1'}]
  amd_umc/event=0xa,rdwrmask=2/: 2e7
