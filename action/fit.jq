# Cuts a text to $bytes. It drops whole lines, since half a line could end within code and set a mention or a link free.
"\n\n*Cut short. `rekal check --markdown` prints it all.*" as $notice
| if utf8bytelength <= $bytes then .
  else
    [foreach split("\n")[] as $line ($notice | utf8bytelength; . + ($line | utf8bytelength) + 1; select(. <= $bytes) | $line)]
    | join("\n") + $notice
  end
