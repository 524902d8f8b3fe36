# A packager's list has several libraries, and the markers of their nodes.
printf 'libt.so.1:V1\nlibt.so.1:f\nlibt.so.1:g\nlibu.so.2:run\n' > old
grep -v ':g' old > new
exits 1 symgate diff old new
says '- g'
grep -v libu old > one
echo 'V1 { global: *; };' > t.map
MAP=t.map build f g
exits 0 symgate diff one build/libt.so
says 'verdict: unchanged'
sed '2s/:/ /' old > damaged
exits 2 symgate dump damaged
says 'damaged:2'
