# A target whose folder is a link is checked, and a second name for a folder is no target.
# needs: git
two_targets
mv build/two elsewhere
ln -s ../elsewhere build/two
ln -s one build/latest
exits 0 symgate check
OUT=build/two/libt.so build f
exits 1 symgate check
