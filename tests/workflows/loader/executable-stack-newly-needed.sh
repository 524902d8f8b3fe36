# A release gains an assembly file that does not say what stack it needs. The baseline stores that,
# the comparison warns once, and lint goes on naming it.
two_functions
printf '.text\nhelper: ret\n' > helper.s
library old two.c
library new two.c helper.s
exits 0 symgate diff old/libt.so.1 new/libt.so.1
says 'warning[executable-stack]'
symgate dump new/libt.so.1 > new.yaml
exits 0 symgate diff new.yaml new/libt.so.1
says 'verdict: unchanged'
exits 0 symgate lint new/libt.so.1
says 'needs an executable stack'
