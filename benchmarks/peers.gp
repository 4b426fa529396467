\\ The PARI/GP peers. `order` is "value", "appearance", "uniform" or "regenerative".
\\ Tables are in lexicographic order. The functions that return values build no compositions.

\\ The pseudo-size of a block of size m, and that of all j blocks of total size nu.
size(order, a, t, nu, m) = {
  if (order == "value", m - a, order == "appearance", m, order == "uniform", 1, a*(nu - m) + t*m);
}
mass(order, a, t, nu, j) = {
  if (order == "value", nu - j*a, order == "appearance", nu, order == "uniform", j,
      nu*(t + (j - 1)*a));
}

\\ The head for k parts, and step[nu][m][j] for a part m that starts j parts of total nu.
pieces(n, a, t, order) = {
  my(w = vector(n, m, prod(i = 1, m - 1, i - a) / m!), c = n! / prod(i = 1, n - 1, t + i));
  [vector(n, k, c * prod(i = 1, k - 1, t + i*a)),
   vector(n, nu, vector(nu, m, vector(nu - m + 1, j,
     w[m] * if (j == 1, 1, size(order, a, t, nu, m) / mass(order, a, t, nu, j)))))];
}

\\ The head goes into the first step, so that a row costs nothing for it.
headed(n, a, t, order) = {
  my([head, step] = pieces(n, a, t, order));
  step[n] = [vector(#s, j, s[j] * head[j]) | s <- step[n]];
  step;
}

\\ For totals 0..top: the products of steps, and one more than the numbers of parts.
suffixes(top, step, counted) = {
  my(value = vector(top + 1), parts = vector(top + 1));
  value[1] = [1]; parts[1] = [1];
  for (nu = 1, top,
    value[nu + 1] = concat(vector(nu, m,
      my(s = step[nu][m], v = value[nu - m + 1], j = parts[nu - m + 1]);
      vector(#v, i, s[j[i]] * v[i])));
    if (nu <= counted,
      parts[nu + 1] = concat(vector(nu, m, [j + 1 | j <- parts[nu - m + 1]]))));
  [value, parts];
}

labels(top) = {
  my(label = vector(top + 1));
  label[1] = [""];
  for (nu = 1, top,
    label[nu + 1] = concat(vector(nu, m, [Str(" ", m, s) | s <- label[nu - m + 1]])));
  label;
}

\\ Sharing suffixes: every shorter table is built once.
shared_values(n, a, t, order) = suffixes(n, headed(n, a, t, order), n - 1)[1][n + 1];

shared_csv(n, a, t, order, path) = {
  my(step = headed(n, a, t, order), [value, parts] = suffixes(n - 1, step, n - 1));
  my(label = labels(n - 1), out = fileopen(path, "w"));
  filewrite(out, "composition,probability");
  for (m = 1, n,
    my(s = step[n][m], v = value[n - m + 1], j = parts[n - m + 1], l = label[n - m + 1]);
    for (i = 1, #v, filewrite(out, Str(m, l[i], ",", s[j[i]] * v[i]))));
  fileclose(out);
}

\\ Our algorithm: short stored suffixes joined to prefixes. Lists [prefix, rest, its share by j].
prefixes(prefix, nu, share, step, top) = {
  if (nu <= top, return([[prefix, nu, share]]));
  concat(vector(nu, m, my(s = step[nu][m]);
    prefixes(Str(prefix, if (#prefix, " ", ""), m), nu - m,
             vector(#s, j, share[j + 1] * s[j]), step, top)));
}

joined_values(n, a, t, order) = {
  my(step = headed(n, a, t, order), top = min(12, n - 1), [value, parts] = suffixes(top, step, top));
  concat(apply(p -> my(s = p[3], v = value[p[2] + 1], j = parts[p[2] + 1]);
                    vector(#v, i, s[j[i]] * v[i]),
               prefixes("", n, vector(n + 1, j, 1), step, top)));
}

joined_csv(n, a, t, order, path) = {
  my(step = headed(n, a, t, order), top = min(12, n - 1), [value, parts] = suffixes(top, step, top));
  my(label = labels(top), out = fileopen(path, "w"));
  filewrite(out, "composition,probability");
  foreach (prefixes("", n, vector(n + 1, j, 1), step, top), p,
    my([start, rest, s] = p, v = value[rest + 1], j = parts[rest + 1], l = label[rest + 1]);
    for (i = 1, #v, filewrite(out, Str(start, l[i], ",", s[j[i]] * v[i]))));
  fileclose(out);
}

\\ The total over (nu, j) states. The multinomial keeps the polynomials' coefficients integral.
total(n, a, t, order) = {
  my(w = vector(n, m, prod(i = 1, m - 1, i - a)), G = matrix(n, n));
  for (nu = 1, n,
    my(u = vector(nu, m, binomial(nu, m) * size(order, a, t, nu, m) * w[m]));
    G[nu, 1] = w[nu];
    for (j = 2, nu,
      G[nu, j] = sum(m = 1, nu - j + 1, u[m] * G[nu - m, j - 1]) / mass(order, a, t, nu, j)));
  [sum(k = 1, n, prod(i = 1, k - 1, t + i*a) * G[n, k]) / prod(i = 1, n - 1, t + i)];
}

\\ The law of the number of blocks, by the Stirling recurrence on integers.
blocks(n, a, t, order) = {
  my(p = numerator(a), q = denominator(a), S = [1], V = q^(1 - n) / prod(i = 1, n - 1, t + i));
  for (m = 1, n - 1, S = vector(m + 1, k, if (k <= m, (m*q - k*p) * S[k]) + if (k > 1, S[k - 1])));
  vector(n, k, my(probability = V * S[k]); V *= q * (t + k*a); probability);
}

\\ The ranked table, from stored factors. `forpart` goes by length, so the check sorts the values.
ranked(n, a, t, order) = {
  my([head, step] = pieces(n, a, t, "uniform"), v = vector(numbpart(n)), row = 0);
  my(run = vector(n, m, vector(n \ m, c, step[n][m][1]^c / c!)));
  forpart (p = n,
    my([sizes, counts] = Vec(matreduce(Vec(p))));
    v[row++] = head[#p] * prod(i = 1, #sizes, run[sizes[i]][counts[i]]));
  v;
}

\\ The input of single calls: every composition of a small n, or one long one.
compositions(n) = if (n, concat(vector(n, m, [concat(m, c) | c <- compositions(n - m)])), [[]]);
inputs(n) = {
  if (n <= 8, return(compositions(n)));
  my(c = vector(n / 20 - 1, i, 1 + (7 * i^2 + i) % 37));
  [concat(c, n - vecsum(c))];
}
rf(x, n) = vecprod(vector(n, i, x + i - 1));

pmf(c, a, t) = {
  my(k = #c, n = vecsum(c), nu = n);
  n! * vecprod(vector(k - 1, i, t + i*a)) / rf(t + 1, n - 1)
    * vecprod(vector(k, i, my(m = c[i]); nu -= m; rf(1 - a, m) / m! / (nu + m - (k - i + 1)*a)));
}
pmf_calls(n, a, t, order) = [pmf(c, a, t) | c <- inputs(n)];

ocrp(c, a, t) = {
  my(k = #c, nu = vecsum(c), new = (t + k*a) / (t + nu), old = 1 - new, v = vector(2*k + 1));
  for (i = 1, k,
    my(j = k - i + 1, opens = (1 - a) / (nu + 1 - (j + 1)*a), joins = (c[i] + 1 - a) / (nu + 1 - j*a));
    v[i] = new * opens; v[k + 1 + i] = old * joins;
    new *= 1 - opens; old *= 1 - joins; nu -= c[i]);
  v[k + 1] = new;
  v;
}
ocrp_calls(n, a, t, order) = concat([ocrp(c, a, t) | c <- inputs(n)]);

\\ The mean of the largest part: the table from shared suffixes, summed by each row's largest part.
mean_of_max(n, a, t, order) = {
  my(v = shared_values(n, a, t, order), top = vector(n + 1, i, [0]));
  for (nu = 1, n, top[nu + 1] = concat(vector(nu, m, [max(m, x) | x <- top[nu - m + 1]])));
  [v * top[n + 1]~];
}
