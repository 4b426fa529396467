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

\\ In floats of one word: the law of the blocks that m more points add to k blocks of n points.
added_blocks(n, k, m, a, t) = {
  localbitprec(64);
  my(p = [1.], opens = vector(m + 1, j, 1.*(t + (k + j - 1)*a)), total = 1.);
  for (i = 1, m,
    my(s = 1.*(t + n + i - 1), moved = vector(i, j, opens[j] * p[j]));
    p = concat(s*p - moved, 0) + concat(0, moved); total *= s);
  p / total;
}
float_blocks(n, a, t, order) = added_blocks(1, 1, n - 1, a, t);
float_new_types(n, a, t, order) = added_blocks(959, 473, n, a, t);

\\ The mean of the first part in value order. Given k, it is that of sum m (m - a) over n - k a, and
\\ that sum is n (1 - a) times a noncentral Stirling number, which comes from one triangle.
first_row(n, p, q) = {
  my(S = [1]);
  for (i = 2, n, S = vector(i, k, if (k < i, (i*q - k*p) * S[k]) + if (k > 1, S[k - 1])));
  S;
}
mean_of_first(n, a, t, order) = {
  my(q = denominator(a), S = first_row(n, numerator(a), q), mean = 0);
  forstep (k = n, 1, -1, mean = mean * (q * (t + k*a)) + S[k] / (n - k*a));
  [mean * n * (1 - a) / q^(n - 1) / rf(t + 1, n - 1)];
}

\\ With symbols, the denominator is kept apart, which spares every gcd but the last.
unreduced_first(n, a, t, order) = {
  my(S = first_row(n, a, 1), masses = vecprod(vector(n, k, n - k*a)), mean = 0);
  forstep (k = n, 1, -1, mean = mean * (t + k*a) + S[k] * (masses \ (n - k*a)));
  [mean * n * (1 - a), masses * rf(t + 1, n - 1)];
}
reduced_first(n, a, t, order) = my([above, below] = unreduced_first(n, a, t, order)); [above / below];

\\ P(max <= b) is a coefficient of (1 - a f_b)^(-t/a), by the recurrence for a power of a series.
\\ Its terms are scaled to integers, and those up to b are the same as with no bound.
law_of_max(n, a, t, order) = {
  my(q = lcm(denominator(a), denominator(t)), p = a*q, s = t*q, w = vector(n), free = vector(n + 1));
  w[1] = free[1] = 1;
  for (m = 2, n, w[m] = w[m - 1] * ((m - 1)*q - p));
  for (d = 1, n, free[d + 1] = free[d] * (s + (d - 1)*q));
  my(step = vector(n, d, my(c = binomial(d)); vector(d, m, c[m + 1] * w[m] * (p*(d - m) + s*m))));
  my(below = vector(n, b, my(g = free);
    for (d = b + 1, n, my(row = step[d]); g[d + 1] = sum(m = 1, b, row[m] * g[d - m + 1]) / d);
    g[n + 1]));
  vector(n, b, (below[b] - if (b > 1, below[b - 1])) / free[n + 1]);
}
