# For spr-2s. Rates are raw counts a second, for each CPU or memory controller.
rates:
  cycles: 3e9
  instructions: [{rate: 6e9, scope: 'socket:0'}, {rate: 1.5e9, scope: 'socket:1'}]
  imc/cas_count_read/: [{rate: 1e8, scope: 'socket:0'}, {rate: 2.5e7, scope: 'socket:1'}]
  imc/cas_count_write/: 1e7
timeline:
- {at: 1, rates: {cycles: 2e9, imc/cas_count_write/: 5e7}}
