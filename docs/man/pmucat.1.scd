pmucat(1)

# NAME

pmucat - find PMUs and turn event names into perf_event_attr values
