# In a symbols file, what has not shipped needs a package above the last release, and no more than the next.
# needs: dpkg
echo 'V1 { global: f; local: *; };' > t.map
export MAP=t.map
build f
symgate init build/libt.so
symgate release 2.1.0
symgate release 2.1.5
echo 'V2 { global: g; } V1;' >> t.map
build f g
symgate accept
exits 0 symgate dump baselines/libt.yaml --format debian
says 'f@V1 2.1.0'
says 'V2@V2 2.1.5.1~'
says 'g@V2 2.1.5.1~'
version=$(sed -n 's/^ g@V2 //p' report)
dpkg --compare-versions "$version" gt 2.1.5+dfsg-3
dpkg --compare-versions "$version" lt 2.1.6~rc1
