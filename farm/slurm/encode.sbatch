#!/bin/sh
#SBATCH --job-name=elements-encode
#SBATCH --output=elements-encode-%j.log
#SBATCH --kill-on-invalid-dep=yes
# Argument: FOLDER.
exec elements encode --output="$1.mp4" -- "$1/####.png"
