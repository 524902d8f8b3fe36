# FreeBSD and Solaris name their private nodes so.
echo 'FBSD_1.0 { a; }; FBSDprivate_1.0 { b; c; } FBSD_1.0;' > old.map
sed 's/ c;//' old.map > new.map
exits 0 symgate diff old.map new.map
says 'c@FBSDprivate_1.0'
