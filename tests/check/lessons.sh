# Each lesson of `heddle explain` has its own kind of bug and no other, and its fix has none.
. "$(dirname "$0")/../commands.sh"

for kind in $(heddle explain | cut -d' ' -f1); do
  heddle explain "$kind" >lesson.txt
  sed -n '/^Broken:/,/^Fixed:/s/^  [ >] //p' lesson.txt >broken.cu
  sed -n '/^Fixed:/,$s/^  [ >] //p' lesson.txt >fixed.cu
  refuses "1 finding \\(1 $kind\\)" heddle check broken.cu
  says 'nothing found' heddle check fixed.cu
done
refuses 'The kinds are out-of-bounds' heddle explain overflow
