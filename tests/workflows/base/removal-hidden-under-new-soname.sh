# A change raises the soname, and deletes an export's line by hand. Were that to pass, the export
# could come back as unreleased, and go unnoticed once the soname is taken back.
# needs: git
project f g
sed -i '/^  g:/d' baselines/libt.yaml
SONAME=libt.so.2 build f
symgate accept
exits 1 symgate check --locked --base HEAD
git checkout baselines
symgate accept
exits 0 symgate check --locked --base HEAD
